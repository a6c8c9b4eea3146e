import { getProduct, type Product } from './catalog';
import { createState } from './state';

export const wishlist = createState<Product[]>([]);

/** Keep a product for later. */
export function saveForLater(productId: string): Product[] {
  const product = getProduct(productId);
  if (!wishlist.get().includes(product)) wishlist.set([...wishlist.get(), product]);
  return wishlist.get();
}
