/** The page numbers to show around `current`: at most `width`, all from 1 to `total`. */
export function pageWindow(current: number, total: number, width: number): number[] {
  const first = Math.min(Math.max(current - Math.floor(width / 2), 1), total - width + 1);
  return Array.from({ length: Math.min(width, total) }, (_, index) => first + index);
}

/** How many pages `items` fill. An empty list still has one. */
export function pageCount(items: number, perPage: number): number {
  return items === 0 ? 1 : Math.ceil(items / perPage);
}
