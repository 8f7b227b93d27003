/** A route with one stop on the way. */
export function Logo() {
  return (
    <span className="inline-flex items-center gap-2 font-semibold text-base tracking-tight">
      <svg viewBox="0 0 24 24" className="size-6" aria-hidden="true">
        <rect width="24" height="24" rx="6" className="fill-signal" />
        <path
          d="M7.5 5.5v8m3 3h8m-3-3 3 3-3 3"
          className="stroke-night"
          fill="none"
          strokeWidth="2"
          strokeLinecap="round"
          strokeLinejoin="round"
        />
        <circle cx="7.5" cy="16.5" r="2.5" className="stroke-night" fill="none" strokeWidth="2" />
      </svg>
      Layover
    </span>
  );
}
