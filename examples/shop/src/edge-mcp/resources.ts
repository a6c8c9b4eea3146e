import { getCart, onCartChange } from '../store/cart';
import { registerResource } from './runtime.js';

// The shopper edits the cart by hand too, so an agent must be told when it changes.
registerResource({
  uri: 'state://cart',
  name: 'cart',
  description: 'The lines in the cart, and their total in cents.',
  mimeType: 'application/json',
  get: () => getCart(),
  subscribe: (onChange) => onCartChange(onChange),
});
