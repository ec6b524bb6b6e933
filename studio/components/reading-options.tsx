import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Outline } from "../../src/corpus/options.ts";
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

interface FieldProps extends Props {
  name: string;
  label: string;
  placeholder?: string;
  /** The id of a list of values to offer. */
  list?: string;
  /** The option is a list, typed with commas. */
  several?: boolean;
}

export function Field({ name, label, several, options, onChange, ...input }: FieldProps): JSX.Element {
  const parse = (text: string): string | string[] => (several ? text.split(/\s*,\s*/) : text);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        {...input}
        value={`${options[name] ?? ""}`}
        onInput={({ currentTarget: { value } }) =>
          onChange({ ...options, [name]: value.trim() ? parse(value) : undefined })
        }
      />
    </label>
  );
}

type Options = [value: string, caption: string][];

const optionsOf = (names: readonly string[]): Options => names.map((name) => [name, name]);

interface FormProps extends Props {
  outline?: Outline;
  /** Reading failed, so the options that might mend it are shown. */
  failed: boolean;
  /** The file's labels are wanted, rather than its dates. */
  labelled?: boolean;
}

/** The reader's options, each captioned with the flag by which its error messages name it. */
export function ReadingOptionsForm({ outline = {}, failed, labelled, ...props }: FormProps): JSX.Element {
  const { options, onChange } = props;
  const { sheets = [], columns = [], textField } = outline;
  // Once open it stays so, since the box being typed in would lose the focus as its error went.
  const hasFailed = useRef(false);
  hasFailed.current ||= failed;
  const choice = (name: string, label: string, choices: Options, usual = "", others = options): JSX.Element => (
    <Choice
      label={label}
      value={`${options[name] ?? usual}`}
      options={usual ? choices : [["", "Automatic"], ...choices]}
      onChange={(value) => onChange({ ...others, [name]: value || undefined })}
    />
  );
  const forAnySheet = { ...options, textField: undefined, tagColumn: undefined };
  return (
    <>
      {(sheets.length > 1 || columns.length > 1) && (
        <div class="reading-options">
          {sheets.length > 1 &&
            choice("sheet", `Sheet, of ${sheets.length} (--sheet)`, optionsOf(sheets), sheets[0], forAnySheet)}
          {columns.length > 1 && choice("textField", "Text column (--text-field)", optionsOf(columns), textField)}
        </div>
      )}
      <details open={hasFailed.current || undefined}>
        <summary>How to read the file</summary>
        <div class="reading-options">
          {choice("from", "Format (--from)", optionsOf(useStudio().status.formats))}
          <Field name="textField" label="Other text field, such as user.bio" {...props} />
          <Field name="encoding" label="Encoding (--encoding)" {...props} />
          {!labelled && (
            <>
              <Field name="dateField" label="Date column, or none (--date-field)" {...props} />
              {choice("dateOrder", "Order of dates (--date-order)", optionsOf(["dmy", "mdy", "ymd"]))}
            </>
          )}
          {labelled && (
            <>
              <Field name="tagColumn" label="Tag column (--tag-column)" {...props} />
              <Field
                name="tagNames"
                label="Names of numeric tags (--tag-names)"
                placeholder="O,B-PER,I-PER"
                several
                {...props}
              />
              {choice(
                "inputOffsets",
                "Offsets (--input-offsets)",
                optionsOf(["utf16", "codepoint", "utf8", "grapheme"]),
              )}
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
    </>
  );
}
