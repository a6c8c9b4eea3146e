import { createState } from './state';

export type Category = 'coffee' | 'tea' | 'gear';

export interface Product {
  id: string;
  name: string;
  category: Category;
  cents: number;
}

export const products: Product[] = [
  { id: 'espresso', name: 'Espresso blend', category: 'coffee', cents: 1400 },
  { id: 'cold-brew', name: 'Cold brew pack', category: 'coffee', cents: 1150 },
  { id: 'sencha', name: 'Sencha', category: 'tea', cents: 900 },
  { id: 'chamomile', name: 'Chamomile', category: 'tea', cents: 650 },
  { id: 'teapot', name: 'Clay teapot', category: 'gear', cents: 3800 },
  { id: 'scale', name: 'Brewing scale', category: 'gear', cents: 2900 },
];

export const search = createState<{ query: string; category?: Category; results: Product[] }>({
  query: '',
  results: products,
});

export function getProduct(productId: string): Product {
  const product = products.find(({ id }) => id === productId);
  if (!product) throw new Error(`There is no product with the id "${productId}"`);
  return product;
}

/** Show the products that match, and return them. */
export function searchProducts(query = '', category?: Category): Product[] {
  const results = products
    .filter((product) => !category || product.category === category)
    .filter((product) => product.name.toLowerCase().includes(query.trim().toLowerCase()));
  search.set({ query, category, results });
  return results;
}
