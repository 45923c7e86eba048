"""Products and techniques that do the same job, so that choosing one usually excludes the others."""

ALIASES = (
    "postgresql postgres",
    "mongodb mongo",
    "kubernetes k8s",
    "javascript js",
    "opentelemetry otel",
    "argon2 argon2id",
    "uuid uuidv4 uuidv7 guid",
    "websocket websockets",
    "2fa mfa",
    "cursor keyset",
    "optimistic otimista",
    "pessimistic pessimista",
    "sequential autoincrement bigserial sequencial sequenciais",
    "monolith monolito",
)
# A comma ends a family. A name that is also an ordinary word is written, and must be met, with
# a capital.
PRODUCTS = """
postgresql mysql mariadb sqlite Oracle mssql mongodb dynamodb cassandra couchdb cockroachdb firestore Spanner
redis memcached valkey etcd rocksdb leveldb neo4j scylladb hazelcast,
bigquery Snowflake redshift clickhouse duckdb databricks Athena trino Druid timescaledb influxdb,
elasticsearch opensearch solr algolia meilisearch typesense lucene,
pinecone qdrant weaviate milvus pgvector faiss,
kafka rabbitmq sqs sns NATS Pulsar activemq kinesis pubsub zeromq eventbridge redpanda,
Celery sidekiq bullmq resque hangfire Quartz dramatiq rq, airflow dagster Prefect luigi Temporal cron kestra,
s3 gcs minio r2 nfs ceph, aws gcp Azure heroku vercel netlify digitalocean hetzner,
cloudfront Cloudflare Fastly akamai, nginx haproxy Envoy traefik Caddy Kong, istio linkerd Consul,
kubernetes Nomad ecs Swarm fargate Lambda, terraform pulumi cloudformation cdk Bicep opentofu crossplane,
ansible Puppet Chef, Helm kustomize, argocd Flux spinnaker, jenkins circleci travis buildkite gitlab tekton,
prometheus datadog Graphite cloudwatch dynatrace, Sentry rollbar bugsnag crashlytics, jaeger zipkin Tempo,
loki splunk graylog, pagerduty opsgenie, mixpanel Amplitude posthog matomo, launchdarkly Unleash flagsmith,
keycloak auth0 okta cognito Clerk Entra, saml oidc ldap kerberos,
argon2 bcrypt scrypt pbkdf2 md5 sha1 sha256, rs256 hs256 es256 eddsa,
Stripe adyen paypal braintree pagseguro cielo asaas iugu, sendgrid mailgun ses Postmark mailchimp Resend,
twilio vonage zenvia, mapbox openstreetmap Leaflet,
React vue Angular svelte Ember htmx blazor, flutter xamarin Ionic, Electron tauri, swiftui uikit,
redux zustand mobx jotai Recoil, pinia vuex, tailwind Bootstrap sass Emotion,
webpack vite esbuild Rollup Parcel,
django Flask fastapi Rails laravel symfony Express fastify nestjs koa hono Spring quarkus axum actix,
prisma typeorm sequelize Drizzle knex kysely, sqlalchemy peewee, Hibernate jooq mybatis, Diesel sqlx,
flyway liquibase alembic, npm Yarn pnpm Bun, pip Poetry uv pipenv conda, Maven gradle bazel,
Jest vitest Mocha Jasmine, pytest unittest, junit testng, xunit nunit mstest,
playwright cypress selenium puppeteer,
eslint Biome, ruff flake8 pylint, mypy pyright, axios ky, httpx aiohttp urllib, dagger Hilt koin,
Moment dayjs luxon, zod Yup joi,
python java kotlin golang Rust Ruby php Scala Elixir Swift,
pytorch tensorflow jax keras, xgboost lightgbm catboost, pandas polars Spark dask flink,
mlflow wandb Neptune Comet,
Unity Unreal godot, freertos zephyr threadx nuttx, ubuntu debian Alpine rhel distroless,
REST graphql grpc SOAP trpc Thrift, mqtt coap amqp, zigbee lorawan bluetooth wifi, i2c spi uart,
gzip zstd brotli Snappy lz4, jira trello, MIT gpl agpl bsd
"""
# These often stand side by side in one system, so they need more shared words to count as rivals.
TECHNIQUES = """
json xml yaml toml csv protobuf avro parquet msgpack,
cursor offset, polling websocket sse webhook, uuid ulid sequential nanoid,
optimistic pessimistic, squash rebase, camelcase kebab snake pascalcase, float decimal integer,
cookie localstorage sessionstorage indexeddb, jwt opaque, monorepo polyrepo, gitflow trunk,
rbac abac acl, sms totp, tcp udp, cpu gpu, png jpeg webp avif svg, ssr ssg spa, semver calver, fifo lifo
"""
