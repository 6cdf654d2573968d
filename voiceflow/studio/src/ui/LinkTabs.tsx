import { Link } from "wouter";

interface Props {
  label: string;
  base: string;
  /** Each tab's title, by the last part of its address. */
  tabs: Record<string, string>;
  open: string;
}

export function LinkTabs({ label, base, tabs, open }: Props) {
  return (
    <nav className="link-tabs" aria-label={label}>
      {Object.entries(tabs).map(([name, title]) => (
        <Link key={name} href={`${base}/${name}`} aria-current={name === open ? "page" : undefined}>
          {title}
        </Link>
      ))}
    </nav>
  );
}
