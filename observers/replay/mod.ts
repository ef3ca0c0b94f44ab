import { CannotObserve, type Observer } from "../observer.ts";

export const replay: Observer = {
  sources: [],
  observe: () => Promise.reject(new CannotObserve("unwritten")),
};
