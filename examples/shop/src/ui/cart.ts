import { addLine, getCart, onCartChange, removeLine, type Line } from '../store/cart';
import { getProduct, type Product } from '../store/catalog';
import { placeOrder } from '../store/orders';
import { el, live, money, panel, row } from './dom';

export function addToCartButton(product: Product): HTMLElement {
  const onclick = () => addLine(product.id, 1);
  return el('button', { className: 'primary', onclick }, 'Add to cart');
}

export function cartPanel(): HTMLElement {
  const lines = live(el('ul', {}), onCartChange, () => getCart().lines.map(lineRow));
  const total = live(el('ul', { className: 'total' }), onCartChange, () => [
    row('Total', money(getCart().totalCents)),
  ]);
  return panel('cart', 'Cart', lines, total, checkoutForm());
}

function lineRow({ productId, quantity }: Line): HTMLElement {
  const { name, cents } = getProduct(productId);
  const onclick = () => removeLine(productId);
  const remove = el('button', { ariaLabel: `Remove ${name}`, onclick }, '×');
  return row(`${quantity} × ${name}`, money(cents * quantity), remove);
}

function checkoutForm(): HTMLElement {
  const address = el('input', { placeholder: 'Address', ariaLabel: 'Address', required: true });
  const submit = el('button', { className: 'primary', disabled: true }, 'Place order');
  onCartChange(() => (submit.disabled = getCart().lines.length === 0));
  const onsubmit = (event: Event) => {
    event.preventDefault();
    placeOrder(address.value).catch((error: Error) => alert(error.message));
  };
  return el('form', { onsubmit }, address, submit);
}
