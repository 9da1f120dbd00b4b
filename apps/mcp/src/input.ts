import { fromJsonSchema, type JsonSchemaType, type StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { withoutUnset } from "@pi-clavister/subcommands/tool";

type Written = Record<string, unknown>;

/** Takes `null` and `""` for unset, and has the server refuse what does not fit the schema. */
export function checkedInput<Input>(schema: JsonSchemaType): StandardSchemaWithJSON<Input> {
  const standard = fromJsonSchema<Input>(schema)["~standard"];
  return { "~standard": { ...standard, validate: (value) => standard.validate(withoutUnset(value)) } };
}

/** Offers the schema, and lets any arguments through to `check`, since a change with bad arguments is a failed change. */
export function uncheckedInput<Input>(schema: JsonSchemaType): {
  inputSchema: StandardSchemaWithJSON<Written>;
  check(written: Written): Promise<Input>;
} {
  const standard = fromJsonSchema<Input>(schema)["~standard"];
  const { version, vendor, jsonSchema } = standard;
  return {
    inputSchema: {
      "~standard": { version, vendor, jsonSchema, validate: (value) => ({ value: withoutUnset(value) }) },
    },
    async check(written): Promise<Input> {
      const result = await standard.validate(written);
      if (!result.issues) return result.value;
      const problems = result.issues.map(({ message }) => message).join(", ");
      const names = Object.keys(schema.properties ?? {}).join(", ");
      throw new Error(`not sent (bad-command): ${problems}. The parameters are: ${names}.`);
    },
  };
}
