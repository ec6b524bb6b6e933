import type { JSX } from "preact";
import type { UploadOptions } from "../state/api.ts";
import { useStudio } from "../state/hooks.ts";
import { Choice } from "./controls.tsx";

interface Props {
  options: UploadOptions;
  onChange(options: UploadOptions): void;
}

export function Check({ name, label, options, onChange }: Props & { name: string; label: string }): JSX.Element {
  return (
    <label>
      <input
        type="checkbox"
        checked={!!options[name]}
        onChange={(event) => onChange({ ...options, [name]: event.currentTarget.checked })}
      />{" "}
      {label}
    </label>
  );
}

export function Field({ name, label, options, onChange }: Props & { name: string; label: string }): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        value={`${options[name] ?? ""}`}
        onInput={(event) => onChange({ ...options, [name]: event.currentTarget.value || undefined })}
      />
    </label>
  );
}

const automaticOr = (names: readonly string[]): Record<string, string> =>
  Object.fromEntries([["", "Automatic"], ...names.map((name) => [name, name])]);

/** The reader's options, each captioned with the flag by which its error messages name it. */
export function ReadingOptionsForm({
  open,
  labelled,
  ...props
}: Props & { open: boolean; labelled?: boolean }): JSX.Element {
  const { options, onChange } = props;
  const choice = (name: string, label: string, names: readonly string[]): JSX.Element => (
    <Choice
      label={label}
      value={`${options[name] ?? ""}`}
      options={automaticOr(names)}
      onChange={(value) => onChange({ ...options, [name]: value || undefined })}
    />
  );
  return (
    <details open={open || undefined}>
      <summary>How to read the file</summary>
      <div class="reading-options">
        {choice("from", "Format (--from)", useStudio().status.formats.readable)}
        <Field name="textField" label="Text column (--text-field)" {...props} />
        <Field name="encoding" label="Encoding (--encoding)" {...props} />
        {labelled && (
          <>
            <Field name="tagColumn" label="Tag column (--tag-column)" {...props} />
            {choice("inputOffsets", "Offsets (--input-offsets)", ["utf16", "codepoint", "utf8", "grapheme"])}
            <label class="field">
              <span>NEEL, FIRE or CALCS posts (--posts)</span>
              <input
                type="file"
                onChange={(event) => onChange({ ...options, posts: event.currentTarget.files?.[0] })}
              />
            </label>
          </>
        )}
        <Check name="skipInvalid" label="Skip bad records (--skip-invalid)" {...props} />
      </div>
    </details>
  );
}
