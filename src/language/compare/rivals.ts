/** Stores that a project uses side by side. They compete only when the statement names the job. */
export const STORES = [
  "postgres/postgresql, mysql, mariadb, sqlite, mongodb/mongo, dynamodb, cassandra",
  "redis, memcached, valkey",
  "clickhouse, bigquery, snowflake, redshift",
  "elasticsearch, opensearch, solr, meilisearch, algolia, typesense",
  "s3, gcs, minio, oss, cos, local disk",
];

/** Tools and conventions of which a project picks one for a job. A slash joins spellings of one name. */
export const RIVALS: Record<string, string> = {
  "js-packages": "npm, pnpm, yarn, bun",
  "python-packages": "pip, poetry, uv, pipenv, conda, pdm",
  "test-runner": "jest, vitest, mocha, ava, jasmine, pytest, unittest, rspec, minitest, junit, testng",
  "browser-tests": "playwright, cypress, selenium, puppeteer",
  "code-checker": "prettier, biome, eslint, oxlint, dprint, black, ruff, yapf, autopep8, flake8, pylint",
  bundler: "webpack, vite, rollup, esbuild, parcel, rspack, turbopack",
  "build-tool": "maven, gradle, bazel, cmake, meson",
  datastore: STORES.join(", "),
  "id-style": "uuid, ulid, auto increment/autoincrement",
  queue: "kafka, rabbitmq, sqs, nats, pulsar, rocketmq, activemq, kinesis",
  orm: "prisma, drizzle, typeorm, sequelize, knex, mybatis, hibernate, jpa",
  "ui-framework": "react, vue, angular, svelte",
  "ui-state": "redux, zustand, mobx, jotai, recoil, pinia, vuex",
  "date-library": "moment, dayjs, luxon, date-fns",
  "ci-service": "jenkins, circleci, travis, buildkite, github actions, gitlab ci",
  hosting: "aws, gcp, azure, heroku, vercel, netlify, cloudflare",
  provisioning: "terraform, pulumi, cloudformation, cdk",
  protocol: "grpc, graphql, rest, soap",
  format: "json, yaml/yml, toml, xml, csv, protobuf, avro, parquet",
  branch: "main, master, develop, trunk",
  "merge-style": "squash, rebase",
  case: "camelcase/camel case, snake_case/snake case, kebab case, pascalcase/pascal case",
  indent: "tab, space",
  quote: "single quote, double quote",
  "line-ending": "lf, crlf",
  "time-zone": "utc, jst, kst, cst, pst, cet, local time",
  "programming-language":
    "typescript/ts, javascript/js, python, go/golang, rust, java, kotlin, ruby, php, scala, swift",
  monitoring: "sentry, datadog, rollbar, bugsnag, prometheus, new relic",
  "password-hash": "bcrypt, scrypt, argon2/argon2id, pbkdf2",
  boolean: "true, false",
};
