"""Names that belong to JavaScript and the browser, so that no app is expected to define them."""

WINDOWS = frozenset(("window", "globalThis", "self"))

GLOBALS = WINDOWS | frozenset(
    """
    AbortController AbortSignal Array ArrayBuffer Audio BigInt Blob Boolean BroadcastChannel CSS
    CustomEvent DOMException DOMParser DataView Date Element Error Event EventSource EventTarget
    File FileReader Float32Array FormData Function HTMLElement HTMLFormElement HTMLInputElement
    HTMLSelectElement HTMLTextAreaElement Headers Image Infinity InputEvent Intl JSON KeyboardEvent
    Map Math MouseEvent MutationObserver NaN Node Notification Number Object PopStateEvent Promise
    Proxy RangeError Reflect RegExp Request Response Set String Symbol TextDecoder TextEncoder
    TypeError URL URLSearchParams Uint8Array WeakMap WeakSet WebSocket Worker XMLHttpRequest
    addEventListener alert arguments atob btoa caches clearInterval clearTimeout confirm console
    crypto decodeURI decodeURIComponent dispatchEvent document encodeURI encodeURIComponent fetch
    getComputedStyle getSelection history indexedDB innerHeight innerWidth isFinite isNaN
    localStorage location matchMedia module navigator open origin parent parseFloat parseInt
    performance postMessage print process prompt queueMicrotask removeEventListener
    requestAnimationFrame require screen scrollBy scrollTo scrollX scrollY sessionStorage
    setInterval setTimeout structuredClone top undefined
    """.split()
)

# Globals that touch neither the page nor the app.
PURE = frozenset(
    "Array Boolean Date Error JSON Math Number Object Promise Set String TypeError console"
    " encodeURIComponent isNaN parseFloat parseInt".split()
)

# Calling these, or what comes from them, changes nothing of the app's.
HARMLESS = PURE | frozenset(
    """
    AbortController AbortSignal BigInt Blob DOMException FormData Headers Intl Map RangeError RegExp
    Request Response Symbol TextDecoder TextEncoder URL URLSearchParams Uint8Array WeakMap atob btoa
    clearInterval clearTimeout crypto decodeURI decodeURIComponent encodeURI getComputedStyle
    isFinite performance queueMicrotask requestAnimationFrame setTimeout structuredClone
    """.split()
)
# The same of the methods of strings, arrays, dates, promises, requests and replies.
HARMLESS_METHODS = frozenset(
    """
    arrayBuffer at blob catch charAt charCodeAt concat endsWith entries every filter finally find
    findIndex findLast flat flatMap forEach formData get getAll getAttribute getDate getDay
    getFullYear getHours getMinutes getMonth getTime has hasOwnProperty includes indexOf join json
    keys lastIndexOf localeCompare map match matchAll normalize padEnd padStart reduce repeat
    replace replaceAll slice some split startsWith status substring test text then toFixed
    toISOString toJSON toLocaleDateString toLocaleLowerCase toLocaleString toLocaleTimeString
    toLowerCase toReversed toSorted toString toUpperCase trim trimEnd trimStart valueOf values
    """.split()
)

# What any object, function or promise has.
INHERITED = frozenset(
    "apply bind call catch constructor finally hasOwnProperty name prototype then toJSON toString"
    " valueOf".split()
)

BUILT_IN_METHODS = frozenset(
    """
    abort add addEventListener append appendChild apply arrayBuffer at bind blob blur call catch
    charAt charCodeAt clear click close closest concat contains createElement delete
    dispatchEvent endsWith entries every fill filter finally find findIndex findLast flat flatMap
    focus forEach get getAttribute getBoundingClientRect getDate getDay getElementById getFullYear
    getHours getItem getMinutes getMonth getTime has hasAttribute hasOwnProperty includes indexOf
    join json keys lastIndexOf localeCompare map match matchAll matches normalize open padEnd
    padStart pause play pop postMessage preventDefault push querySelector querySelectorAll reduce
    remove removeAttribute removeChild removeEventListener removeItem repeat replace replaceAll
    requestSubmit reset reverse scrollIntoView scrollTo set setAttribute setDate setItem shift
    slice some sort splice split startsWith stopPropagation submit substring test text then
    toFixed toISOString toJSON toLocaleDateString toLocaleString toLocaleTimeString toLowerCase
    toSorted toString toUpperCase toggle trim trimEnd trimStart unshift valueOf values
    """.split()
)
