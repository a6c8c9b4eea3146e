import { listOrders } from '../../store/orders';

export const tool = {
  name: 'orders.list',
  description: 'List the orders that the shopper has placed.',
  inputSchema: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true },
  async execute() {
    return { content: [{ type: 'text', text: JSON.stringify(listOrders()) }] };
  },
};
