import { placeOrder } from '../../store/orders';

export const tool = {
  name: 'checkout.placeOrder',
  description: 'Buy everything in the cart. This cannot be undone.',
  inputSchema: {
    type: 'object',
    properties: {
      address: { type: 'string', description: 'Where to deliver the order.' },
    },
    required: ['address'],
  },
  annotations: { consequentialHint: true, destructiveHint: true },
  async execute({ address }: { address: string }) {
    const order = await placeOrder(address);
    return { content: [{ type: 'text', text: `Order ${order.id} is placed.` }] };
  },
};
