/** `place` is given for a change that may be one keystroke of many. */
type Write<T> = (value: T | undefined, place?: string) => void;

type Given<T> = unknown extends T ? unknown : NonNullable<T>;

/**
 * A place in a document that a form field reads and writes. Writing `undefined` removes the key, and a mapping or
 * list that is left empty goes too, so that a file holds only what its author chose.
 */
export class Slot<T> {
  readonly value: T | undefined;

  constructor(
    value: T | null | undefined,
    private readonly write: Write<T>,
    readonly readOnly = false,
    private readonly place = "",
  ) {
    this.value = value ?? undefined;
  }

  readonly set = (value: T | undefined) =>
    this.write(value, typeof value === "string" || typeof value === "number" ? this.place : undefined);

  /** Changes several keys as one edit. */
  merge(changes: Partial<T>, place?: string) {
    const entries = Object.entries({ ...this.value, ...changes }).filter(([, value]) => value !== undefined);
    this.write(entries.length ? (Object.fromEntries(entries) as T) : undefined, place);
  }

  at<K extends keyof T & string>(key: K): Slot<Given<T[K]>> {
    const write: Write<Given<T[K]>> = (value, place) => this.merge({ [key]: value } as Partial<T>, place);
    return new Slot(this.value?.[key] as Given<T[K]>, write, this.readOnly, `${this.place}/${key}`);
  }

  item<Item>(this: Slot<Item[]>, index: number): Slot<Item> {
    const items = this.value ?? [];
    const write: Write<Item> = (value, place) => this.write(items.with(index, value ?? ({} as Item)), place);
    return new Slot(items[index], write, this.readOnly, `${this.place}/${index}`);
  }

  /** The same place, seen as another kind of value. */
  as<Seen>(value: Seen | undefined, back: (seen: Seen | undefined) => T | undefined): Slot<Seen> {
    return new Slot(value, (seen, place) => this.write(back(seen), place), this.readOnly, this.place);
  }

  /** For a key that must stay even when it is empty. */
  keeping(empty: T): Slot<T> {
    return this.as(this.value, (value) => value ?? empty);
  }
}

export const unlessEmpty = <T extends { length: number }>(value: T) => (value.length ? value : undefined);
