import assert from "node:assert/strict";
import { Ajv2020 } from "ajv/dist/2020.js";
import { OPENAPI } from "../../server/openapi.ts";
import { ROUTES } from "../../server/routes.ts";
import * as SCHEMAS from "../../server/schemas.ts";
import { form, isJson, json, SAMPLES, Upload, withServer } from "../support/listening.ts";

const TOKEN = { authorization: "Bearer synthetic" };

Deno.test("every route and field has a description, and no description is left over", () => {
  const posts = Object.entries(OPENAPI.paths).filter(([, { post }]) => post);
  assert.deepEqual(new Set(posts.map(([path]) => path)), new Set(Object.keys(ROUTES)));
  for (const [path, { post }] of posts) {
    const { properties } = post.requestBody.content["multipart/form-data"].schema;
    const { required, optional } = ROUTES[path];
    assert.deepEqual(new Set(Object.keys(properties)), new Set([...required, ...optional]));
    for (const { description } of Object.values(properties)) assert.match(description, /\w/);
  }
});

/** The served document, with its references resolved against the same server. */
async function contract(server) {
  const api = JSON.parse((await server.get("/openapi.json")).text);
  const loadSchema = async (url) => {
    assert.equal(new URL(url).origin, server.url);
    return { ...JSON.parse((await server.get(new URL(url).pathname)).text), $id: url };
  };
  const ajv = new Ajv2020({
    strict: true,
    allowUnionTypes: true,
    formats: { binary: true },
    loadSchema,
  });
  const compiled = new Map();
  const conforms = async (schema, value) => {
    if (!compiled.has(schema)) {
      const $id = `${server.url}/part-${compiled.size}.json`;
      compiled.set(schema, await ajv.compileAsync({ ...schema, $id }));
    }
    const validate = compiled.get(schema);
    assert.ok(validate(value), ajv.errorsText(validate.errors));
  };
  const answers = async ({ responses }, got, status) => {
    assert.equal(got.status, status, got.text);
    const listed = responses[status];
    const { content, headers = {} } = listed.$ref
      ? api.components.responses[listed.$ref.split("/").pop()]
      : listed;
    for (const name of Object.keys(headers)) assert.ok(got.headers.has(name), name);
    await conforms(
      content[got.type].schema,
      /json$/.test(got.type) ? JSON.parse(got.text) : got.text,
    );
  };
  return { api, conforms, answers };
}

const START = {
  allow: "-NE",
  env: { CROSSCHECK_TOKEN: "synthetic" },
  args: ["--stall", "0.5", "--max-in-flight", "1"],
};

Deno.test("the OpenAPI document holds for real requests and responses", (t) =>
  withServer(START, async (server) => {
    const { api, conforms, answers } = await contract(server);
    assert.equal(api.openapi, "3.1.0");

    for (const { title, path, files, values, passes, bare } of SAMPLES) {
      await t.step(`${title}, in every format`, async () => {
        const { post } = api.paths[path], { content } = post.requestBody;
        const plain = bare ? Object.values(files)[0] : json(files, values);
        // JSON Lines as a whole body are sent as bytes.
        if (bare && !isJson(plain)) {
          await conforms(content["application/octet-stream"].schema, plain);
        } else await conforms(content["application/json"].schema, JSON.parse(plain));
        await conforms(content["multipart/form-data"].schema, { ...files, ...values });
        await answers(post, await server.post(path, plain, TOKEN), 200);
        for (const format of post.parameters.find(({ name }) => name === "format").schema.enum) {
          const got = await server.post(
            `${path}?gate=1&format=${format}`,
            form(files, values),
            TOKEN,
          );
          await answers(post, got, passes ? 200 : 422);
        }
      });
    }

    await t.step("problems", async () => {
      const path = "/v1/verify", { post } = api.paths[path];
      const open = (framing) =>
        Upload.open(server, `Authorization: Bearer synthetic\r\n${framing}`);
      await answers(post, await server.post(`${path}?x=1`, "[]", TOKEN), 400);
      await answers(post, await server.post(path, "[]"), 401);
      await answers(post, await (await open(`Content-Length: ${64 * 2 ** 20 + 1}`)).reply(), 413);
      const held = await open("Content-Length: 9\r\nExpect: 100-continue");
      await held.continued();
      await answers(post, await server.post(path, "[]", TOKEN), 503);
      await answers(post, await held.reply(), 408);
    });

    await t.step("documents", async () => {
      for (const path of ["/", "/healthz", "/openapi.json"]) {
        await answers(api.paths[path].get, await server.get(path), 200);
      }
      const { get } = api.paths["/schemas/{name}"];
      for (const [name, schema] of Object.entries(SCHEMAS)) {
        for (const path of [`/schemas/${name}`, `/schemas/${name}.json`]) {
          const got = await server.get(path);
          await answers(get, got, 200);
          assert.deepEqual(JSON.parse(got.text), schema);
        }
      }
      await answers(get, await server.get("/schemas/absent.json"), 404);
    });

    await t.step("one route's answer does not pass for another's", async () => {
      const got = await server.post("/v1/verify", "[]", TOKEN);
      await assert.rejects(answers(api.paths["/v1/crosscheck"].post, got, 200), /oneOf/);
    });
  }));
