import type { VNode } from 'preact';

const RING = 'M10 2.5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 1 0 0-15';

/** Strokes on a 20 by 20 grid. */
const PATHS = {
  overview: 'M3 9.5 10 3l7 6.5M5 8v8.5h3.5v-4.5h3v4.5H15V8',
  tools: 'M3.5 3.5h5v5h-5zM11.5 3.5h5v5h-5zM3.5 11.5h5v5h-5zM11.5 14h5M14 11.5v5',
  activity: `${RING}M10 6v4l3 2`,
  alerts: 'M3.5 14h13L15 11.5V8A5 5 0 0 0 5 8v3.5zM8.5 17h3',
  settings: 'M3 6h7m4 0h3M3 14h3m4 0h7M12 4a2 2 0 1 0 0 4a2 2 0 1 0 0-4M8 12a2 2 0 1 0 0 4a2 2 0 1 0 0-4',
  doctor: 'M2.5 10.5H6L8 4l4 12l2-5.5h3.5',
  search: 'M9 3.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11M13 13l4 4',
  check: 'm5 10.5 3.5 3.5L15 6.5',
  success: `${RING}M6.8 10.3l2.2 2.2l4.2-4.7`,
  danger: `${RING}M10 6.2v4.3M10 13.5v.1`,
  warning: 'M10 3 2.5 16.5h15zM10 8.2v3.5M10 14.1v.1',
  accent: `${RING}M10 9.5v4.2M10 6.5v.1`,
  neutral: `${RING}M7 10h6`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
