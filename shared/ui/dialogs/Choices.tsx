import { useId } from "react";

export interface Choice<Value> {
  value: Value;
  title: string;
  hint?: string;
}

interface ChoicesProps<Value> {
  legend: string;
  choices: Choice<Value>[];
  value: Value;
  onChange(value: Value): void;
}

export function Choices<Value>({ legend, choices, value, onChange }: ChoicesProps<Value>) {
  const name = useId();
  return (
    <fieldset className="choices">
      <legend>{legend}</legend>
      {choices.map((choice) => (
        <label key={choice.title} className="choice">
          <input
            type="radio"
            name={name}
            checked={choice.value === value}
            onChange={() => onChange(choice.value)}
          />
          <span>{choice.title}</span> <span className="muted">{choice.hint}</span>
        </label>
      ))}
    </fieldset>
  );
}
