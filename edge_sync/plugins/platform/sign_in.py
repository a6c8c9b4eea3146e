"""The libraries that tell a page who its user is, and what they may do."""

from edge_sync.plugins.plugin import Plugin

_IMPORTS = """
@auth0/ @azure/msal- @casl/ @clerk/ @kinde-oss/ @nuxtjs/supabase @okta/ @supabase/auth-
@workos-inc/authkit- better-auth firebase/auth next-auth nuxt-auth-utils react-firebase-hooks/auth
react-oidc-context
"""

PLUGIN = Plugin(
    sign_in_imports=tuple(_IMPORTS.split()),
    auto_imports={
        "useUserSession": ("nuxt-auth-utils", "useUserSession"),
        "useSupabaseUser": ("@nuxtjs/supabase", "useSupabaseUser"),
    },
)
