CREATE TABLE "api_tokens" (
	"id" text PRIMARY KEY NOT NULL,
	"secret_hash" text NOT NULL,
	"name" text NOT NULL,
	"user_id" text,
	"role" text NOT NULL,
	"scope" jsonb,
	"from_password" boolean NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone,
	"last_used_at" timestamp (3) with time zone,
	CONSTRAINT "api_tokens_secretHash_unique" UNIQUE("secret_hash")
);
--> statement-breakpoint
CREATE TABLE "links" (
	"id" text PRIMARY KEY NOT NULL,
	"kind" text NOT NULL,
	"secret_hash" text NOT NULL,
	"user_id" text,
	"issuer_id" text,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "links_secretHash_unique" UNIQUE("secret_hash")
);
--> statement-breakpoint
CREATE TABLE "login_attempts" (
	"key_hash" text PRIMARY KEY NOT NULL,
	"count" integer NOT NULL,
	"until" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "logins" (
	"id_hash" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" text PRIMARY KEY NOT NULL,
	"email" text NOT NULL,
	"role" text NOT NULL,
	"password_hash" text,
	"oidc" jsonb,
	"created_at" timestamp (3) with time zone NOT NULL,
	"last_login_at" timestamp (3) with time zone,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "conversations" (
	"run_id" text PRIMARY KEY NOT NULL,
	"ordinal" bigserial NOT NULL,
	"resident" text NOT NULL,
	"cwd" text NOT NULL,
	"before" jsonb,
	"after" jsonb
);
--> statement-breakpoint
CREATE TABLE "engine" (
	"id" integer PRIMARY KEY NOT NULL,
	"revision" bigint NOT NULL,
	"ground_stop" jsonb
);
--> statement-breakpoint
CREATE TABLE "factories" (
	"name" text PRIMARY KEY NOT NULL,
	"version_id" text,
	"ground_stop" jsonb,
	"switched_off" jsonb NOT NULL,
	"schedules" jsonb NOT NULL,
	"pauses" jsonb NOT NULL,
	"recent_costs" jsonb NOT NULL,
	"reserve_hold" jsonb,
	"concerns" jsonb NOT NULL,
	"wake_at" timestamp (3) with time zone,
	"revision" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "schedule_ticks" (
	"id" text PRIMARY KEY NOT NULL,
	"factory" text NOT NULL,
	"pipeline" text NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"skipped" boolean NOT NULL,
	"detail" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "spend" (
	"factory" text NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"pipeline" text NOT NULL,
	"charged" bigint NOT NULL,
	"revision" bigint NOT NULL,
	CONSTRAINT "spend_factory_at_pipeline_pk" PRIMARY KEY("factory","at","pipeline")
);
--> statement-breakpoint
CREATE TABLE "towers" (
	"id" text PRIMARY KEY NOT NULL,
	"host" text NOT NULL,
	"url" text NOT NULL,
	"capacity" integer,
	"takes_runs" boolean NOT NULL,
	"started_at" timestamp (3) with time zone NOT NULL,
	"seen_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "versions" (
	"id" text PRIMARY KEY NOT NULL,
	"factory" text NOT NULL,
	"hash" text NOT NULL,
	"dir" text NOT NULL,
	"main" text NOT NULL,
	"files" jsonb NOT NULL,
	"author" text NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"acknowledged" jsonb,
	"state" text DEFAULT 'proposed' NOT NULL,
	"base_id" text,
	"activated" jsonb,
	"reviewed" jsonb,
	CONSTRAINT "versions_factory_hash_dir_unique" UNIQUE("factory","hash","dir")
);
--> statement-breakpoint
CREATE TABLE "itineraries" (
	"id" text PRIMARY KEY NOT NULL,
	"factory" text NOT NULL,
	"version_id" text NOT NULL,
	"pipeline" text,
	"entry" text NOT NULL,
	"title" text NOT NULL,
	"origin" text NOT NULL,
	"triggered_by" text NOT NULL,
	"parent_id" text,
	"root_id" text NOT NULL,
	"generation" integer NOT NULL,
	"scheduled" boolean NOT NULL,
	"flags" jsonb NOT NULL,
	"topic" text,
	"ref" text,
	"tree_id" text,
	"must_reach" jsonb NOT NULL,
	"allowed_edges" jsonb,
	"max_hops" integer NOT NULL,
	"max_runs" integer NOT NULL,
	"max_spawns" integer NOT NULL,
	"max_generations" integer NOT NULL,
	"fuel" bigint NOT NULL,
	"fuel_floor" bigint NOT NULL,
	"spawns_used" integer NOT NULL,
	"barriers" jsonb NOT NULL,
	"closing" jsonb,
	"state" text NOT NULL,
	"detail" text NOT NULL,
	"cost" bigint NOT NULL,
	"cost_source" text NOT NULL,
	"concerns" jsonb NOT NULL,
	"open" boolean NOT NULL,
	"wake_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone NOT NULL,
	"ended_at" timestamp (3) with time zone,
	"revision" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "title_trigrams" (
	"itinerary_id" text PRIMARY KEY NOT NULL,
	"trigrams" text[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "document_entries" (
	"id" text PRIMARY KEY NOT NULL,
	"document_id" text,
	"revision" integer,
	"based_on" integer,
	"author" text NOT NULL,
	"run_id" text,
	"text" text NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "document_entries_documentId_revision_unique" UNIQUE("document_id","revision")
);
--> statement-breakpoint
CREATE TABLE "documents" (
	"id" text PRIMARY KEY NOT NULL,
	"factory" text NOT NULL,
	"agent" text NOT NULL,
	"revision" integer NOT NULL,
	"bytes" integer NOT NULL,
	"tail" text NOT NULL,
	CONSTRAINT "documents_factory_agent_unique" UNIQUE("factory","agent")
);
--> statement-breakpoint
CREATE TABLE "learning_clocks" (
	"factory" text NOT NULL,
	"agent" text NOT NULL,
	"runs" integer NOT NULL,
	CONSTRAINT "learning_clocks_factory_agent_pk" PRIMARY KEY("factory","agent")
);
--> statement-breakpoint
CREATE TABLE "learnings" (
	"id" text PRIMARY KEY NOT NULL,
	"factory" text NOT NULL,
	"agent" text NOT NULL,
	"text" text NOT NULL,
	"words" text[] NOT NULL,
	"impact" text NOT NULL,
	"state" text NOT NULL,
	"lapses_at_run" integer,
	"rediscoveries" integer NOT NULL,
	"run_id" text NOT NULL,
	"decided_by" text,
	"created_at" timestamp (3) with time zone NOT NULL,
	"changed_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "run_learnings" (
	"run_id" text PRIMARY KEY NOT NULL,
	"learning_ids" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit" (
	"id" text PRIMARY KEY NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"actor" text NOT NULL,
	"action" text NOT NULL,
	"factory" text,
	"subject" text,
	"detail" jsonb
);
--> statement-breakpoint
CREATE TABLE "daily_costs" (
	"factory" text NOT NULL,
	"day" date NOT NULL,
	"pipeline" text NOT NULL,
	"agent" text NOT NULL,
	"model" text NOT NULL,
	"runs" integer NOT NULL,
	"estimated_runs" integer NOT NULL,
	"unreported_runs" integer NOT NULL,
	"cost" bigint NOT NULL,
	"charged" bigint NOT NULL,
	"input_tokens" bigint NOT NULL,
	"output_tokens" bigint NOT NULL,
	"cache_read_tokens" bigint NOT NULL,
	"cache_write_tokens" bigint NOT NULL,
	CONSTRAINT "daily_costs_factory_day_pipeline_agent_model_pk" PRIMARY KEY("factory","day","pipeline","agent","model")
);
--> statement-breakpoint
CREATE TABLE "inbox" (
	"id" text PRIMARY KEY NOT NULL,
	"key" text NOT NULL,
	"kind" text NOT NULL,
	"factory" text,
	"itinerary_id" text,
	"run_id" text,
	"subject" text,
	"category" text,
	"summary" text NOT NULL,
	"detail" text,
	"count" integer NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"last_seen_at" timestamp (3) with time zone NOT NULL,
	"settled_at" timestamp (3) with time zone,
	"settled_by" text,
	"reply" text
);
--> statement-breakpoint
CREATE TABLE "reports" (
	"id" text PRIMARY KEY NOT NULL,
	"itinerary_id" text NOT NULL,
	"run_id" text NOT NULL,
	"agent" text NOT NULL,
	"headline" text NOT NULL,
	"body" text,
	"outcome" text,
	"data" text,
	"created_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "transcript_chunks" (
	"run_id" text NOT NULL,
	"start" bigint NOT NULL,
	"content" "bytea" NOT NULL,
	CONSTRAINT "transcript_chunks_run_id_start_pk" PRIMARY KEY("run_id","start")
);
--> statement-breakpoint
CREATE TABLE "trigger_keys" (
	"factory" text NOT NULL,
	"way" text NOT NULL,
	"key_hash" text NOT NULL,
	"itinerary_id" text NOT NULL,
	"seen_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "trigger_keys_factory_way_key_hash_pk" PRIMARY KEY("factory","way","key_hash")
);
--> statement-breakpoint
CREATE TABLE "bodies" (
	"root_id" text NOT NULL,
	"id" text NOT NULL,
	"text" text NOT NULL,
	CONSTRAINT "bodies_root_id_id_pk" PRIMARY KEY("root_id","id")
);
--> statement-breakpoint
CREATE TABLE "flights" (
	"id" text PRIMARY KEY NOT NULL,
	"itinerary_id" text NOT NULL,
	"ordinal" integer NOT NULL,
	"kind" text NOT NULL,
	"from_agent" text,
	"from_task" integer,
	"from_run_id" text,
	"to_agent" text NOT NULL,
	"hop" integer NOT NULL,
	"body_id" text NOT NULL,
	"sent_body_id" text NOT NULL,
	"carried" jsonb,
	"state" text NOT NULL,
	"hold" text,
	"detail" text,
	"needs_approval" boolean NOT NULL,
	"barrier" text,
	"task" integer,
	"opening" jsonb,
	"snapshot" jsonb,
	"child_id" text,
	"topic" text,
	"due_at" timestamp (3) with time zone,
	"created_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"id" text PRIMARY KEY NOT NULL,
	"itinerary_id" text NOT NULL,
	"ordinal" integer NOT NULL,
	"task" integer NOT NULL,
	"factory" text NOT NULL,
	"version_id" text NOT NULL,
	"pipeline" text,
	"agent" text NOT NULL,
	"runner" text NOT NULL,
	"model" text,
	"attempt" integer NOT NULL,
	"hop" integer NOT NULL,
	"status" text NOT NULL,
	"detail" text NOT NULL,
	"stop" jsonb,
	"tree" text,
	"job_id" uuid,
	"tower_id" text,
	"machine_id" text,
	"settled_elsewhere" boolean NOT NULL,
	"process" jsonb,
	"token_hash" text,
	"payload_id" text,
	"free" boolean NOT NULL,
	"reservation" bigint NOT NULL,
	"cost" bigint NOT NULL,
	"cost_source" text NOT NULL,
	"charged" bigint NOT NULL,
	"tokens" jsonb NOT NULL,
	"exit_code" integer,
	"created_at" timestamp (3) with time zone NOT NULL,
	"started_at" timestamp (3) with time zone,
	"ended_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "tasks" (
	"itinerary_id" text NOT NULL,
	"ordinal" integer NOT NULL,
	"agent" text NOT NULL,
	"parents" jsonb NOT NULL,
	"hop" integer NOT NULL,
	"state" text NOT NULL,
	"hold" text,
	"attempt" integer NOT NULL,
	"recoveries" integer NOT NULL,
	"places" integer NOT NULL,
	"placed" boolean NOT NULL,
	"notes" jsonb NOT NULL,
	"help_key" text,
	"answered" boolean NOT NULL,
	"not_before" timestamp (3) with time zone,
	"ticket" text NOT NULL,
	CONSTRAINT "tasks_itinerary_id_ordinal_pk" PRIMARY KEY("itinerary_id","ordinal")
);
--> statement-breakpoint
CREATE TABLE "run_trees" (
	"run_id" text PRIMARY KEY NOT NULL,
	"itinerary_id" text NOT NULL,
	"kind" text NOT NULL,
	"folder" text NOT NULL,
	"branch" text,
	"before" jsonb NOT NULL,
	"after" jsonb,
	"stat" jsonb,
	"files" jsonb,
	"patch" text,
	"trouble" text
);
--> statement-breakpoint
CREATE TABLE "tree_packs" (
	"root_id" text NOT NULL,
	"id" text NOT NULL,
	"part" integer NOT NULL,
	"commit" text NOT NULL,
	"content" "bytea" NOT NULL,
	CONSTRAINT "tree_packs_root_id_id_part_pk" PRIMARY KEY("root_id","id","part")
);
--> statement-breakpoint
CREATE TABLE "trees" (
	"id" text PRIMARY KEY NOT NULL,
	"root_id" text NOT NULL,
	"branch" text NOT NULL,
	"base" jsonb NOT NULL,
	"saved" jsonb NOT NULL
);
--> statement-breakpoint
ALTER TABLE "api_tokens" ADD CONSTRAINT "api_tokens_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "links" ADD CONSTRAINT "links_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "links" ADD CONSTRAINT "links_issuer_id_users_id_fk" FOREIGN KEY ("issuer_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "logins" ADD CONSTRAINT "logins_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "conversations" ADD CONSTRAINT "conversations_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "title_trigrams" ADD CONSTRAINT "title_trigrams_itinerary_id_itineraries_id_fk" FOREIGN KEY ("itinerary_id") REFERENCES "public"."itineraries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_learnings" ADD CONSTRAINT "run_learnings_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "inbox" ADD CONSTRAINT "inbox_itinerary_id_itineraries_id_fk" FOREIGN KEY ("itinerary_id") REFERENCES "public"."itineraries"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reports" ADD CONSTRAINT "reports_itinerary_id_itineraries_id_fk" FOREIGN KEY ("itinerary_id") REFERENCES "public"."itineraries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "transcript_chunks" ADD CONSTRAINT "transcript_chunks_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "flights" ADD CONSTRAINT "flights_itinerary_id_itineraries_id_fk" FOREIGN KEY ("itinerary_id") REFERENCES "public"."itineraries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_itinerary_id_itineraries_id_fk" FOREIGN KEY ("itinerary_id") REFERENCES "public"."itineraries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tasks" ADD CONSTRAINT "tasks_itinerary_id_itineraries_id_fk" FOREIGN KEY ("itinerary_id") REFERENCES "public"."itineraries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_trees" ADD CONSTRAINT "run_trees_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_trees" ADD CONSTRAINT "run_trees_itinerary_id_itineraries_id_fk" FOREIGN KEY ("itinerary_id") REFERENCES "public"."itineraries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "tree_packs" ADD CONSTRAINT "tree_packs_root_id_itineraries_id_fk" FOREIGN KEY ("root_id") REFERENCES "public"."itineraries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "trees" ADD CONSTRAINT "trees_root_id_itineraries_id_fk" FOREIGN KEY ("root_id") REFERENCES "public"."itineraries"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "api_tokens_user_id_index" ON "api_tokens" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "login_attempts_until_index" ON "login_attempts" USING btree ("until");--> statement-breakpoint
CREATE INDEX "logins_user_id_index" ON "logins" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "logins_expires_at_index" ON "logins" USING btree ("expires_at");--> statement-breakpoint
CREATE INDEX "conversations_resident_ordinal_index" ON "conversations" USING btree ("resident","ordinal");--> statement-breakpoint
CREATE INDEX "schedule_ticks_factory_id_index" ON "schedule_ticks" USING btree ("factory","id");--> statement-breakpoint
CREATE INDEX "itineraries_factory_id_index" ON "itineraries" USING btree ("factory","id");--> statement-breakpoint
CREATE INDEX "itineraries_factory_state_id_index" ON "itineraries" USING btree ("factory","state","id");--> statement-breakpoint
CREATE INDEX "itineraries_factory_pipeline_id_index" ON "itineraries" USING btree ("factory","pipeline","id");--> statement-breakpoint
CREATE INDEX "itineraries_revision_index" ON "itineraries" USING btree ("revision");--> statement-breakpoint
CREATE INDEX "itineraries_root_id_index" ON "itineraries" USING btree ("root_id");--> statement-breakpoint
CREATE INDEX "itineraries_factory_topic_index" ON "itineraries" USING btree ("factory","topic") WHERE topic is not null;--> statement-breakpoint
CREATE INDEX "itineraries_factory_ended_at_index" ON "itineraries" USING btree ("factory","ended_at") WHERE ended_at is not null;--> statement-breakpoint
CREATE INDEX "itineraries_open_index" ON "itineraries" USING btree ("id") WHERE open;--> statement-breakpoint
CREATE INDEX "title_trigrams_trigrams_index" ON "title_trigrams" USING gin ("trigrams") WITH (gin_pending_list_limit=64);--> statement-breakpoint
CREATE INDEX "document_edits" ON "document_entries" USING btree ("document_id","revision") WHERE based_on is not null;--> statement-breakpoint
CREATE INDEX "document_entries_run_id_index" ON "document_entries" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "learnings_factory_agent_state_changed_at_id_index" ON "learnings" USING btree ("factory","agent","state","changed_at","id");--> statement-breakpoint
CREATE INDEX "learnings_factory_agent_lapses_at_run_index" ON "learnings" USING btree ("factory","agent","lapses_at_run") WHERE lapses_at_run is not null;--> statement-breakpoint
CREATE INDEX "learnings_factory_id_index" ON "learnings" USING btree ("factory","id");--> statement-breakpoint
CREATE INDEX "audit_actor_id_index" ON "audit" USING btree ("actor","id");--> statement-breakpoint
CREATE INDEX "audit_action_id_index" ON "audit" USING btree ("action","id");--> statement-breakpoint
CREATE INDEX "audit_factory_id_index" ON "audit" USING btree ("factory","id");--> statement-breakpoint
CREATE INDEX "audit_subject_index" ON "audit" USING btree ("subject");--> statement-breakpoint
CREATE UNIQUE INDEX "inbox_key_index" ON "inbox" USING btree ("key") WHERE settled_at is null;--> statement-breakpoint
CREATE INDEX "inbox_id_index" ON "inbox" USING btree ("id") WHERE settled_at is null;--> statement-breakpoint
CREATE INDEX "inbox_itinerary_id_index" ON "inbox" USING btree ("itinerary_id") WHERE itinerary_id is not null;--> statement-breakpoint
CREATE INDEX "inbox_settled_at_index" ON "inbox" USING btree ("settled_at");--> statement-breakpoint
CREATE INDEX "inbox_kind_id_index" ON "inbox" USING btree ("kind","id");--> statement-breakpoint
CREATE INDEX "reports_itinerary_id_index" ON "reports" USING btree ("itinerary_id");--> statement-breakpoint
CREATE INDEX "flights_itinerary_id_index" ON "flights" USING btree ("itinerary_id");--> statement-breakpoint
CREATE INDEX "runs_itinerary_id_index" ON "runs" USING btree ("itinerary_id");--> statement-breakpoint
CREATE INDEX "runs_factory_agent_id_index" ON "runs" USING btree ("factory","agent","id");--> statement-breakpoint
CREATE INDEX "runs_tower_id_index" ON "runs" USING btree ("tower_id") WHERE settled_elsewhere;--> statement-breakpoint
CREATE INDEX "tasks_help_key_index" ON "tasks" USING btree ("help_key") WHERE help_key is not null;--> statement-breakpoint
CREATE INDEX "run_trees_itinerary_id_index" ON "run_trees" USING btree ("itinerary_id");--> statement-breakpoint
CREATE INDEX "trees_root_id_index" ON "trees" USING btree ("root_id");