/** The page numbers to show around `current`: at most `width`, all from 1 to `total`. */
export function pageWindow(current: number, total: number, width: number): number[] {
  let first = current - Math.floor(width / 2);
  if (first + width - 1 > total) first = total - width + 1;
  if (first < 1) first = 1;
  const pages: number[] = [];
  for (let page = first; page <= total && pages.length < width; page++) pages.push(page);
  return pages;
}

/** How many pages `items` fill. An empty list still has one. */
export function pageCount(items: number, perPage: number): number {
  if (items === 0) return 1;
  return Math.ceil(items / perPage);
}
