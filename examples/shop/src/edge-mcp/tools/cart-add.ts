import { addLine } from '../../store/cart';

export const tool = {
  name: 'cart.add',
  description: 'Add a product to the cart. Returns the cart.',
  inputSchema: {
    type: 'object',
    properties: {
      productId: { type: 'string', description: 'An id from products.search.' },
      quantity: { type: 'integer', minimum: 1, description: 'How many to add; 1 if left out.' },
    },
    required: ['productId'],
  },
  annotations: { readOnlyHint: false },
  async execute({ productId, quantity = 1 }: { productId: string; quantity?: number }) {
    const cart = addLine(productId, quantity);
    return { content: [{ type: 'text', text: JSON.stringify(cart) }] };
  },
};
