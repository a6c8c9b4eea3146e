import type { Product } from '../store/catalog';
import { saveForLater, wishlist } from '../store/wishlist';
import { el, live, money, panel, row } from './dom';

export function wishlistButton(product: Product): HTMLElement {
  const onclick = () => saveForLater(product.id);
  return el('button', { ariaLabel: `Save ${product.name} for later`, onclick }, '♡');
}

export function wishlistPanel(): HTMLElement {
  const rows = live(el('ul', {}), wishlist.subscribe, () =>
    wishlist.get().map((product) => row(product.name, money(product.cents))),
  );
  return panel('wishlist', 'Wishlist', rows);
}
