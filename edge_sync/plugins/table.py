"""Every plug-in, with what switches it on."""

from edge_sync.syntax.plugins import Entry

_AUTO_IMPORTERS = ("nuxt", "nitro", "nitropack", "unplugin-auto-import", "wxt")
_VUE = ("vue", "vuex", "nuxt", "vue-demi", "@vue/reactivity", "@vue/runtime-core")
_ZOD = (
    "zod", "zod-to-json-schema", "@hono/zod-openapi", "ai", "astro", "astro:schema", "astro:content"
)  # fmt: skip

TABLE: tuple[Entry, ...] = (
    # The platform
    # Frameworks
    # Libraries
    Entry("libraries.unimport", _AUTO_IMPORTERS, ("nuxt.config.*",), assumed=True),
    Entry("libraries.react", ("react", "preact", "next"), assumed=True),
    Entry("libraries.vue", _VUE, ("*.vue", "nuxt.config.*"), assumed=True),
    Entry("libraries.svelte", ("svelte", "@sveltejs/kit"), ("*.svelte",), assumed=True),
    Entry("libraries.solid", ("solid-js",)),
    Entry("libraries.angular_core", ("@angular/core",)),
    Entry("libraries.pinia", ("pinia", "@pinia/nuxt", "nuxt"), ("nuxt.config.*",), assumed=True),
    Entry("libraries.redux", ("@reduxjs/toolkit",)),
    Entry("libraries.zustand", ("zustand",)),
    Entry("libraries.zod", _ZOD, assumed=True),
    Entry("libraries.valibot", ("valibot", "@valibot/to-json-schema")),
    # Servers
)
