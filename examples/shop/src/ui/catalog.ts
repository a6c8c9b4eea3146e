import { products, search, searchProducts, type Product } from '../store/catalog';
import { el, live, money } from './dom';

type CardButton = (product: Product) => HTMLElement;

export function catalogView(buttons: CardButton[]): HTMLElement {
  const input = el('input', {
    type: 'search',
    placeholder: 'Search',
    ariaLabel: 'Search',
    oninput: () => searchProducts(input.value, search.get().category),
  });
  search.subscribe(() => (input.value = search.get().query));
  const filters = live(el('nav', {}), search.subscribe, categoryButtons);
  const grid = live(el('div', { id: 'products' }), search.subscribe, () =>
    search.get().results.map((product) => card(product, buttons)),
  );
  return el('section', {}, el('div', { className: 'filters' }, input, filters), grid);
}

function categoryButtons(): HTMLElement[] {
  const categories = new Set(products.map((product) => product.category));
  return [undefined, ...categories].map((category) => {
    const ariaPressed = String(category === search.get().category);
    const onclick = () => searchProducts(search.get().query, category);
    return el('button', { ariaPressed, onclick }, category ?? 'all');
  });
}

function card(product: Product, buttons: CardButton[]): HTMLElement {
  return el(
    'article',
    {},
    el('div', { className: `picture ${product.category}` }, product.name.charAt(0)),
    el('h3', {}, product.name),
    el('p', {}, money(product.cents)),
    el('footer', {}, ...buttons.map((button) => button(product))),
  );
}
