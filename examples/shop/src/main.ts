import './edge-mcp';
import { addToCartButton, cartPanel } from './ui/cart';
import { catalogView } from './ui/catalog';
import { ordersPanel } from './ui/orders';
import { wishlistButton, wishlistPanel } from './ui/wishlist';

const cardButtons = [
  addToCartButton,
  wishlistButton,
];

document.querySelector('main')?.append(catalogView(cardButtons));
document.querySelector('aside')?.append(
  cartPanel(),
  wishlistPanel(),
  ordersPanel(),
);
