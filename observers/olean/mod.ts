import { CannotObserve, type Observer } from "../observer.ts";

export const olean: Observer = {
  sources: [],
  observe: () => Promise.reject(new CannotObserve("unwritten")),
};
