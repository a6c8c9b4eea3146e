import { getProduct } from './catalog';
import { createState } from './state';

export interface Line {
  productId: string;
  quantity: number;
}

export interface Cart {
  lines: Line[];
  totalCents: number;
}

const cart = createState<Cart>({ lines: [], totalCents: 0 });

function setLines(lines: Line[]): Cart {
  const totalCents = lines.reduce((sum, l) => sum + getProduct(l.productId).cents * l.quantity, 0);
  cart.set({ lines, totalCents });
  return cart.get();
}

export function getCart(): Cart {
  return cart.get();
}

export function onCartChange(listener: () => void): () => void {
  return cart.subscribe(listener);
}

/** Put a product in the cart, on top of any that are there. */
export function addLine(productId: string, quantity: number): Cart {
  if (!Number.isInteger(quantity) || quantity < 1) throw new Error('The quantity must be 1 or more');
  const { lines } = cart.get();
  const line = lines.find((l) => l.productId === productId);
  if (!line) return setLines([...lines, { productId, quantity }]);
  return setLines(lines.map((l) => (l === line ? { ...l, quantity: l.quantity + quantity } : l)));
}

/** Take a product out of the cart. */
export function removeLine(productId: string): Cart {
  return setLines(cart.get().lines.filter((line) => line.productId !== productId));
}
