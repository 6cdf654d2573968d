import { Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";

import { api, byName, client, upload } from "../api/client";
import type { Schemas } from "../api/types";
import { ChoiceField, LongTextField, TextField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { Json } from "../ui/Facts";
import { FileDrop } from "../ui/FileDrop";
import { Form } from "../ui/Form";
import { Failure, Loaded } from "../ui/Loaded";

export function TextForm({ name, old }: { name: string; old?: Schemas["DocumentWithText"] }) {
  const form = useSlot<Schemas["TextDocument"]>(old && { title: old.title, text: old.text });
  const body = form.value!;
  return (
    <Form
      verb="Save"
      send={() =>
        old
          ? client.PUT("/api/libraries/{name}/documents/{id}", { params: { path: { name, id: old.id } }, body })
          : client.POST("/api/libraries/{name}/documents", { ...byName(name), body })
      }
    >
      <TextField slot={form.at("title")} label="Title" required />
      <LongTextField slot={form.at("text")} label="Text" description="Plain or Markdown." minRows={10} required />
    </Form>
  );
}

export function OpenDocument({ name, id, editable }: { name: string; id: string; editable: boolean }) {
  const query = api.useQuery(
    "get",
    "/api/libraries/{name}/documents/{id}",
    { params: { path: { name, id } } },
    { gcTime: 0 },
  );
  return (
    <Loaded query={query}>
      {(document) => (editable ? <TextForm name={name} old={document} /> : <Json value={document.text} />)}
    </Loaded>
  );
}

export function WebPageForm({ name }: { name: string }) {
  const [url, hours] = [useSlot<string>(), useSlot<string>("24")];
  return (
    <Form
      verb="Fetch the page"
      send={() =>
        client.POST("/api/libraries/{name}/pages", {
          ...byName(name),
          body: { url: url.value!, resync_hours: Number(hours.value) || null },
        })
      }
    >
      <TextField slot={url} label="Address" placeholder="https://example.com/faq" required />
      <ChoiceField
        slot={hours}
        label="Fetch it again"
        options={{ 1: "Every hour", 24: "Every day", 168: "Every week" }}
        none="Never"
      />
    </Form>
  );
}

export function FileUploads({ name }: { name: string }) {
  const add = useMutation({
    // One bad file does not stop the others.
    async mutationFn(files: File[]) {
      const failures = [];
      for (const file of files) {
        const params = { path: { name }, query: { filename: file.name } };
        const failure = await client
          .POST("/api/libraries/{name}/files", { params, ...upload(file) })
          .catch((error: Error) => error);
        if (failure instanceof Error) failures.push(new Error(`${file.name}: ${failure.message}`));
      }
      return failures;
    },
  });
  return (
    <Stack gap="xs">
      <FileDrop
        multiple
        label="Drop files here, or choose them"
        hint="Text, Markdown, PDF, Word or CSV"
        busy={add.isPending}
        onFiles={add.mutate}
      />
      {add.data?.map((failure, index) => (
        <Failure key={index} error={failure} />
      ))}
    </Stack>
  );
}
