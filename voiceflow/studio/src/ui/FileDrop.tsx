import { Stack, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { Upload } from "lucide-react";

import { Emblem } from "./Tag";

interface Props {
  label: string;
  hint: string;
  busy?: boolean;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
}

export function FileDrop({ label, hint, busy, multiple = false, onFiles }: Props) {
  return (
    <Dropzone
      onDrop={(files) => files.length && onFiles(files)}
      loading={busy}
      multiple={multiple}
      inputProps={{ "aria-label": label }}
    >
      <Stack align="center" gap={2} ta="center" py={6}>
        <Emblem icon={Upload} tone="brand" size={18} />
        <Text fw={550} mt={4}>
          {label}
        </Text>
        <Text c="dimmed" fz={13}>
          {hint}
        </Text>
      </Stack>
    </Dropzone>
  );
}
