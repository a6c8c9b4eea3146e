// The registrar. Each tool is a file beside this one; `edge-mcp` keeps the list in step.
import { tool as cartAdd } from './cart-add';
import { tool as cartRemove } from './cart-remove';
import { tool as checkoutPlaceOrder } from './checkout-place-order';
import { tool as ordersList } from './orders-list';
import { tool as productsSearch } from './products-search';
import { tool as wishlistAdd } from './wishlist-add';

interface Tool {
  name: string;
  description: string;
  execute(input: object, options: object): unknown;
}

const tools: Tool[] = [
  cartAdd,
  cartRemove,
  checkoutPlaceOrder,
  ordersList,
  productsSearch,
  wishlistAdd,
];

for (const tool of tools) {
  if (typeof document === 'undefined') break; // on a server
  // A host that throws must not stop the page.
  const register = async () => document.modelContext?.registerTool(tool);
  register().catch((error) => console.error('Cannot register', tool.name, error));
}
