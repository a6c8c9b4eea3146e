import { saveForLater } from '../../store/wishlist';

export const tool = {
  name: 'wishlist.add',
  description: 'Save a product to the wishlist, to buy later.',
  inputSchema: {
    type: 'object',
    properties: {
      productId: { type: 'string', description: 'An id from products.search.' },
    },
    required: ['productId'],
  },
  annotations: { readOnlyHint: false, idempotentHint: true },
  async execute({ productId }: { productId: string }) {
    const saved = saveForLater(productId);
    return { content: [{ type: 'text', text: JSON.stringify(saved) }] };
  },
};
