export const HANG_UP = "hang_up";
export const BACK = "_back";
/** Stands where a step's ID would, for the paths that are open on every step. */
export const ANYWHERE = "*";

/** A path as the call record names it. */
export const pathId = (step: string, index: number) => `${step}/${index}`;

export function pathOfId(id: string) {
  const slash = id.lastIndexOf("/");
  return { owner: id.slice(0, slash), index: Number(id.slice(slash + 1)) };
}

export function unusedName(wanted: string, taken: Iterable<string>) {
  const names = new Set(taken);
  const stem = wanted.replace(/_\d+$/, "");
  let name = wanted;
  for (let number = 2; names.has(name); number++) name = `${stem}_${number}`;
  return name;
}
