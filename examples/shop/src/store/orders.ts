import { getCart, removeLine, type Cart } from './cart';
import { createState } from './state';

export interface Order extends Cart {
  id: number;
  address: string;
}

const orders = createState<Order[]>([]);

export function listOrders(): Order[] {
  return orders.get();
}

export function onOrdersChange(listener: () => void): () => void {
  return orders.subscribe(listener);
}

/** Buy what is in the cart. This cannot be undone. */
export async function placeOrder(address: string): Promise<Order> {
  const cart = getCart();
  if (cart.lines.length === 0) throw new Error('The cart is empty');
  if (!address.trim()) throw new Error('An order needs an address');
  const order = { ...cart, id: 1001 + orders.get().length, address };
  orders.set([...orders.get(), order]);
  for (const line of cart.lines) removeLine(line.productId);
  return order;
}
