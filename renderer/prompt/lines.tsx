import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Language } from '../../common/language.ts';
import { listMessages } from '../../common/messages/lists.ts';
import { isolated } from '../../common/plain-text.ts';
import type { Line } from '../../common/prompts.ts';

const ROWS_PER_BLOCK = 100;
const ROW_HEIGHT = 21;
/** Ends at a space where there is one, so that an id is not split in two. */
const PIECE = /.{1,2000}$|.{1000,2000} |.{1,2000}/gsu;
const DEEPEST_INDENT = 12;

/** A very long value becomes several rows, so that no block is slow to lay out. */
function rowsOf(line: Line): Line[] {
  const whole = line.before === undefined ? line.value : `${line.before} → ${line.value}`;
  const pieces = whole.match(PIECE) ?? [];
  if (pieces.length <= 1) return [line];
  return pieces.map((value, at) => ({
    depth: line.depth + Math.sign(at),
    label: at > 0 ? '' : line.label,
    value,
  }));
}

function Row({
  line: { depth, label, value, before, remark },
  language,
}: {
  line: Line;
  language: Language;
}): VNode {
  return (
    <p class="line" style={{ marginInlineStart: `${Math.min(depth, DEEPEST_INDENT)}em` }}>
      {label && <span class="muted">{listMessages[language].labelled(isolated(label), '')}</span>}
      {before === undefined ? (
        <bdi>{value}</bdi>
      ) : (
        <>
          <bdi>{before}</bdi> →{' '}
          <strong>
            <bdi>{value}</bdi>
          </strong>
        </>
      )}
      {remark && <span class="muted"> ({remark})</span>}
    </p>
  );
}

/** Holds its place, and is drawn only when the person scrolls near it. */
function Block({ rows, language, first }: { rows: Line[]; language: Language; first: boolean }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState(first);
  useEffect(() => {
    if (drawn || !element.current) return undefined;
    const observer = new IntersectionObserver(
      (seen) => setDrawn(seen.some(({ isIntersecting }) => isIntersecting)),
      {
        root: element.current.closest('main'),
        rootMargin: '100%',
      },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [drawn]);
  return (
    <div ref={element} style={{ minHeight: `${rows.length * ROW_HEIGHT}px` }}>
      {drawn && rows.map((line) => <Row line={line} language={language} />)}
    </div>
  );
}

/** Every line, however many there are. */
export function Lines({ lines, language }: { lines: Line[]; language: Language }): VNode {
  return useMemo(() => {
    const rows = lines.flatMap(rowsOf);
    return (
      <div>
        {Array.from({ length: Math.ceil(rows.length / ROWS_PER_BLOCK) }, (_, at) => (
          <Block
            rows={rows.slice(at * ROWS_PER_BLOCK, (at + 1) * ROWS_PER_BLOCK)}
            language={language}
            first={at === 0}
          />
        ))}
      </div>
    );
  }, [lines, language]);
}
