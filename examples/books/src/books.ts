export interface Book {
  title: string;
  stars: number;
}

const books = new Map<string, Book>();

/** List the books that the user has rated. */
export function listBooks(): Book[] {
  return [...books.values()];
}

/** Rate a book, in place of any earlier rating. */
export function rateBook(title: string, stars: number): Book {
  if (stars < 1 || stars > 10) throw new Error('That rating is out of range');
  const book = { title, stars };
  books.set(title, book);
  return book;
}
