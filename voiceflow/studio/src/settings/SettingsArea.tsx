import type { ComponentType } from "react";
import { Link } from "wouter";

import { useDraft } from "../builder/draft";
import { FindingsHere } from "../check/Findings";
import { tally, useVerdict } from "../check/verdict";
import type { Finding } from "../api/types";
import { Page } from "../ui/Page";
import { Tag } from "../ui/Tag";
import { FileSettings } from "./FileSettings";
import { CallSettings } from "./CallSettings";
import {
  KnowledgeSettings,
  ModelSettings,
  VariableSettings,
  VoiceSettings,
  WebhookSettings,
  WelcomeSettings,
} from "./general";
import { SECTION_NAMES, type SectionName, sectionOf, SECTIONS } from "./sections";
import { ToolSettings } from "./ToolSettings";

const FORMS: Record<SectionName, ComponentType> = {
  welcome: WelcomeSettings,
  variables: VariableSettings,
  models: ModelSettings,
  voice: VoiceSettings,
  call: CallSettings,
  tools: ToolSettings,
  knowledge: KnowledgeSettings,
  webhook: WebhookSettings,
  file: FileSettings,
};

const about = (section: SectionName) => (finding: Finding) =>
  finding.step === null && sectionOf(finding.setting) === section;

export function SettingsArea({ part }: { part?: string }) {
  const id = useDraft((draft) => draft.id);
  const { findings } = useVerdict();
  const open = SECTION_NAMES.find((name) => name === part) ?? "welcome";
  const Form = FORMS[open];
  return (
    <>
      <nav className="rail" aria-label="Settings">
        {SECTION_NAMES.map((name) => {
          const worst = tally(findings.filter(about(name)));
          return (
            <Link
              key={name}
              className="row"
              href={`/agents/${id}/settings/${name}`}
              aria-current={name === open ? "page" : undefined}
            >
              <span className="grow">{SECTIONS[name].title}</span>
              {worst && (
                <Tag tone={worst.tone}>
                  <span role="img" aria-label={worst.badge}>
                    !
                  </span>
                </Tag>
              )}
            </Link>
          );
        })}
      </nav>
      <div className="scroller" key={open}>
        <Page title={SECTIONS[open].title} narrow>
          <Form />
          <FindingsHere about={about(open)} />
        </Page>
      </div>
    </>
  );
}
