import { listOrders, onOrdersChange } from '../store/orders';
import { el, live, money, panel, row } from './dom';

export function ordersPanel(): HTMLElement {
  const rows = live(el('ul', {}), onOrdersChange, () =>
    listOrders().map((order) => row(`#${order.id} to ${order.address}`, money(order.totalCents))),
  );
  return panel('orders', 'Orders', rows);
}
