import type { VNode } from 'preact';
import type { DoctorCheck } from '../../../common/app-state.ts';
import { faultCount, reportText, verdictOf } from '../../../common/doctor-report.ts';
import { doctorScreenMessages } from '../../../common/messages/window-doctor.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { Badge, type Tone } from '../parts/badge.tsx';
import { BusyButton, CopyButton } from '../parts/controls.tsx';
import { Notice, Pending } from '../parts/notice.tsx';
import { Caption, Page } from '../parts/page.tsx';

const TONES: Record<DoctorCheck['status'], Tone> = { ok: 'success', fault: 'danger', skipped: 'neutral' };

export function Doctor(): VNode {
  const words = useMessages(doctorScreenMessages);
  const language = useLanguage();
  const query = useQuery('doctor', {});
  const report = query.loading ? undefined : query.value;
  const actions = (
    <>
      {report && <CopyButton text={reportText(report, language)}>{words.copy}</CopyButton>}
      <BusyButton busy={query.loading} onClick={query.reload}>
        {words.again}
      </BusyButton>
    </>
  );
  return (
    <Page title={useMessages(windowMessages).screens.doctor} hint={words.intro} actions={actions}>
      {query.loading ? <Notice tone="accent">{words.running}</Notice> : <Pending query={query} />}
      {report && (
        <>
          <Notice tone={faultCount(report) ? 'danger' : 'success'}>{verdictOf(report, language)}</Notice>
          <ul class="card">
            {report.checks.map(({ title, detail, status, code }, index) => (
              <li key={index} class="row line">
                {status === 'fault' ? (
                  <p class="caption grow">
                    <strong>{title[language]}</strong>
                    {detail[language]}
                    <small class="muted">
                      {words.code} <code>{code}</code>
                    </small>
                  </p>
                ) : (
                  <Caption title={title[language]} hint={detail[language]} />
                )}
                <Badge tone={TONES[status]}>{words.statuses[status]}</Badge>
              </li>
            ))}
          </ul>
        </>
      )}
    </Page>
  );
}
