import { listBooks, rateBook } from './books';

const title = document.querySelector<HTMLInputElement>('#title')!;
const stars = document.querySelector<HTMLInputElement>('#stars')!;

function show() {
  const lines = listBooks().map((book) => `${book.title} ${'★'.repeat(book.stars)}`);
  document.querySelector('pre')!.textContent = lines.join('\n');
}

document.querySelector('form')!.addEventListener('submit', (event) => {
  event.preventDefault();
  rateBook(title.value, stars.valueAsNumber);
  show();
});

show();
