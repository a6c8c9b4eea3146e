"""Every plug-in, with what switches it on."""

from edge_sync.syntax.plugins import Entry

_AUTO_IMPORTERS = ("nuxt", "nitro", "nitropack", "unplugin-auto-import", "wxt")
_VUE = ("vue", "vuex", "nuxt", "vue-demi", "@vue/reactivity", "@vue/runtime-core")
_ZOD = (
    "zod", "zod-to-json-schema", "@hono/zod-openapi", "ai", "astro", "astro:schema", "astro:content"
)  # fmt: skip
_PAYMENTS = (
    "stripe", "@stripe/stripe-js", "@stripe/react-stripe-js", "@paypal/react-paypal-js",
    "razorpay", "braintree",
)  # fmt: skip
_GRAPHQL = ("@apollo/client", "@vue/apollo-composable", "urql", "@urql/core", "@urql/vue")
_SERVER_FUNCTIONS = ("@tanstack/react-start", "@tanstack/zod-adapter", "next-safe-action", "$app")
_SQL_DRIVERS = (
    "pg", "postgres", "mysql2", "better-sqlite3", "node:sqlite", "bun:sqlite", "@libsql/client",
    "@vercel/postgres", "@neondatabase/serverless",
)  # fmt: skip

TABLE: tuple[Entry, ...] = (
    # The platform
    Entry("platform.dom"),
    Entry("platform.fetch"),
    Entry("platform.web_request"),
    Entry("platform.html"),
    Entry("platform.sign_in"),
    Entry("platform.dev_tools", output_folders=("cypress", ".storybook", "storybook-static")),
    # Frameworks
    Entry(
        "frameworks.astro",
        packages=("astro", "astro:actions"),
        files=("astro.config.*",),
        output_folders=(".astro",),
    ),
    Entry("frameworks.bundlers"),
    Entry("frameworks.gatsby", packages=("gatsby",), files=("gatsby-config.*",)),
    Entry(
        "frameworks.next",
        packages=("next",),
        files=("next.config.*", "page.tsx", "page.jsx", "page.js", "route.ts", "route.js"),
        assumed=True,
        output_folders=(".next",),
    ),
    Entry(
        "frameworks.nuxt",
        packages=("nuxt",),
        files=("nuxt.config.*",),
        output_folders=(".nuxt", ".output"),
    ),
    Entry("frameworks.remix", packages=("@remix-run/react", "@remix-run/dev", "@react-router/dev")),
    Entry(
        "frameworks.sveltekit",
        packages=("@sveltejs/kit", "$app"),
        files=("+page.*", "+server.*"),
        output_folders=(".svelte-kit",),
    ),
    Entry("frameworks.vite", files=("vite.config.*",), output_folders=(".vite",)),
    Entry("frameworks.webpack", files=("webpack.config.*",)),
    # Libraries
    Entry("libraries.angular_router", packages=("@angular/router",)),
    Entry(
        "libraries.react_router",
        packages=("react-router", "react-router-dom", "wouter", "@solidjs/router"),
        files=("*.jsx", "*.tsx"),  # many routers take <Route> elements
        assumed=True,
    ),
    Entry(
        "libraries.tanstack_router",
        packages=("@tanstack/react-router", "@tanstack/solid-router", "@tanstack/vue-router"),
    ),
    Entry("libraries.vue_router", packages=("vue-router",), assumed=True),
    Entry("libraries.unimport", _AUTO_IMPORTERS, ("nuxt.config.*",), assumed=True),
    Entry("libraries.react", ("react", "preact", "next"), assumed=True),
    Entry("libraries.vue", _VUE, ("*.vue", "nuxt.config.*"), assumed=True),
    Entry("libraries.svelte", ("svelte", "@sveltejs/kit"), ("*.svelte",), assumed=True),
    Entry("libraries.solid", ("solid-js",)),
    Entry("libraries.angular_core", ("@angular/core",), output_folders=(".angular",)),
    Entry("libraries.rxjs", ("rxjs",)),
    Entry("libraries.pinia", ("pinia", "@pinia/nuxt", "nuxt"), ("nuxt.config.*",), assumed=True),
    Entry("data.redux_state", ("@reduxjs/toolkit", "react-redux")),
    Entry("libraries.redux", ("@reduxjs/toolkit", "redux", "react-redux")),
    Entry("libraries.vuex", ("vuex",)),
    Entry("libraries.zustand", ("zustand",)),
    # Tools in components
    Entry("components.angular_services", ("@angular/core",)),
    Entry("components.react_hooks", ("react", "preact", "next")),
    Entry("components.vue_composables", ("vue", "nuxt")),
    # Data
    Entry("data.browser_storage", ("dexie", "idb", "idb-keyval", "localforage", "js-cookie")),
    Entry("data.convex", ("convex",)),
    Entry("data.drizzle", ("drizzle-orm",)),
    Entry("data.firebase", ("firebase", "firebase-admin")),
    Entry("data.mongodb", ("mongodb", "mongoose")),
    Entry("data.stripe_and_others", _PAYMENTS),
    Entry("data.prisma", ("@prisma/client",)),
    Entry("data.sql_drivers", _SQL_DRIVERS),
    Entry("data.supabase", ("@supabase/supabase-js", "@supabase/ssr")),
    # Validators
    Entry("validators.zod", _ZOD, assumed=True),
    Entry("validators.valibot", ("valibot", "@valibot/to-json-schema")),
    # Requests
    Entry("http.angular_http", packages=("@angular/common",)),
    Entry("http.apollo_and_urql", _GRAPHQL),
    Entry("http.axios", packages=("axios",)),
    Entry("http.hey_api", packages=("@hey-api/openapi-ts",), files=("sdk.gen.ts",)),
    Entry("http.ky", packages=("ky",)),
    Entry("http.ofetch", packages=("ofetch", "nuxt"), files=("nuxt.config.*",), assumed=True),
    Entry("http.openapi_fetch", packages=("openapi-fetch",)),
    Entry("http.query_caches", packages=("swr", "@pinia/colada")),
    Entry("http.react_actions", packages=("react", "next")),
    Entry("http.rtk_query", packages=("@reduxjs/toolkit",)),
    Entry("http.tanstack_query", ("@tanstack/react-query", "@tanstack/vue-query", "react-query")),
    Entry("http.tanstack_start_and_others", _SERVER_FUNCTIONS),
    Entry("http.trpc", packages=("@trpc/server",)),
    Entry("http.wretch", packages=("wretch",)),
    # Registration
    Entry("registration.webmcp"),
    Entry(
        "registration.webmcp_hooks",
        packages=("use-webmcp-tool", "usewebmcp", "@mcp-b/react-webmcp", "@vueuse/core"),
    ),
    Entry("registration.angular_webmcp", packages=("@angular/core",)),
    Entry("registration.angular_signal_forms", packages=("@angular/forms",)),
    Entry("registration.decorators"),
    Entry("registration.mcpb_server", packages=("@mcp-b/transports",)),
    Entry("registration.react_webmcp", packages=("react-webmcp",)),
    Entry("registration.tanstack_ai", packages=("@tanstack/ai-client", "@tanstack/ai-react")),
    Entry("registration.webmcp_context", packages=("@mcp-b/react-webmcp",)),
    Entry("registration.webmcp_nexus", packages=("webmcp-nexus-sdk",)),
    Entry("registration.mcp_servers"),
    Entry("registration.model_clients"),
    # Servers
    Entry("servers.cloudflare"),
    Entry("servers.express"),
    Entry("servers.fastify", packages=("fastify",), assumed=True),
    Entry("servers.hono", packages=("hono", "@hono/zod-openapi")),
    Entry("servers.netlify", ("@netlify/functions",), ("netlify.toml", "_redirects")),
    Entry("servers.nitro", files=("nitro.config.*",)),
    Entry("servers.vercel", output_folders=(".vercel",)),
    # Sites that a server renders
    Entry("sites.django", files=("manage.py",)),
    Entry("sites.flask", files=("*.py",)),
    Entry("sites.laravel", files=("artisan",)),
    Entry("sites.rails", files=("config.ru",)),
)
