import { z } from "zod";
import { settingsSchema } from "../src/settings/schema.ts";

// Prints the JSON Schema of the settings file. `pnpm schema` saves it.
console.log(JSON.stringify(z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" }), null, 2));
