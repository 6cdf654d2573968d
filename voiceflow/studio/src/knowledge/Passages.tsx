import { Text } from "@mantine/core";

export function Passages({ passages }: { passages: { title: string; text: string }[] }) {
  return passages.map(({ title, text }, index) => (
    <div key={index} className="box words">
      <Text fw={550} fz={13}>
        {title}
      </Text>
      <Text c="dimmed" fz={13}>
        {text}
      </Text>
    </div>
  ));
}
