import type { JSX } from "preact";
import type { Review } from "../../src/server/studio/protocol.ts";
import { number, points } from "../format.ts";

const [LEFT, RIGHT, TOP, BOTTOM] = [34, 396, 12, 190];

/** Held-out F1 against the number of training posts, with the bundled model's F1 as a dashed line. */
export function Curve({ curve, baseline }: { curve: Review["curve"]; baseline: number }): JSX.Element {
  const x = (posts: number): number => LEFT + (posts / curve[curve.length - 1].posts) * (RIGHT - LEFT);
  const y = (f1: number): number => BOTTOM - f1 * (BOTTOM - TOP);
  const description = curve.map(({ posts, f1 }) => `F1 ${points(f1)} with ${posts} posts`).join(", ");
  return (
    <svg class="curve" viewBox="0 0 420 232" role="img" aria-label={description}>
      {[0, 0.25, 0.5, 0.75, 1].map((f1) => (
        <g key={f1}>
          <line x1={LEFT} x2={RIGHT} y1={y(f1)} y2={y(f1)} />
          <text x={LEFT - 8} y={y(f1) + 4} text-anchor="end">
            {100 * f1}
          </text>
        </g>
      ))}
      <line class="baseline" x1={LEFT} x2={RIGHT} y1={y(baseline)} y2={y(baseline)} />
      <polyline points={curve.map(({ posts, f1 }) => `${x(posts)},${y(f1)}`).join(" ")} />
      {curve.map(({ posts, f1 }) => (
        <g key={posts} text-anchor="middle">
          <circle cx={x(posts)} cy={y(f1)} r={4} />
          <text class="value" x={x(posts)} y={y(f1) + (f1 > 0.9 ? 18 : -9)}>
            {points(f1)}
          </text>
          <text x={x(posts)} y={BOTTOM + 16}>
            {number(posts)}
          </text>
        </g>
      ))}
      <text x={LEFT} y={BOTTOM + 37}>
        Held-out F1 by training posts
      </text>
      <line class="baseline" x1={RIGHT - 112} x2={RIGHT - 88} y1={BOTTOM + 33} y2={BOTTOM + 33} />
      <text x={RIGHT} y={BOTTOM + 37} text-anchor="end">
        bundled model
      </text>
    </svg>
  );
}
