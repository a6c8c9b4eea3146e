import { searchProducts, type Category } from '../../store/catalog';

export const tool = {
  name: 'products.search',
  description: 'Find products by name or category. Returns their ids, and prices in cents.',
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', description: 'Part of the name of a product.' },
      category: {
        type: 'string',
        enum: ['coffee', 'tea', 'gear'],
        description: 'Look in this category only.',
      },
    },
  },
  annotations: { readOnlyHint: true },
  async execute({ query, category }: { query?: string; category?: Category }) {
    const results = searchProducts(query, category);
    return { content: [{ type: 'text', text: JSON.stringify(results) }] };
  },
};
