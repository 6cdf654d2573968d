import { useState } from "react";

import { Slot } from "./slot";

/** The state of a form that is not part of the draft. */
export function useSlot<T>(initial?: T): Slot<T> {
  const [value, setValue] = useState(initial);
  return new Slot<T>(value, setValue);
}
