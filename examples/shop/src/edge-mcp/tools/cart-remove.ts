import { removeLine } from '../../store/cart';

export const tool = {
  name: 'cart.remove',
  description: 'Take a product out of the cart. Returns the cart.',
  inputSchema: {
    type: 'object',
    properties: {
      productId: { type: 'string', description: 'The id of a product in the cart.' },
    },
    required: ['productId'],
  },
  annotations: { readOnlyHint: false, idempotentHint: true },
  async execute({ productId }: { productId: string }) {
    const cart = removeLine(productId);
    return { content: [{ type: 'text', text: JSON.stringify(cart) }] };
  },
};
