"""The names that a browser declares, beyond those that the analysis knows by heart."""

import re

from edge_sync.syntax.globals import GLOBALS

# Left out on purpose: `name`, `event`, `status`, `length` and the like. A page has them, but in a
# tool they are a variable that someone forgot to declare.
_OTHERS = frozenset(
    """
    AggregateError Animation AnimationEvent Atomics Attr BarcodeDetector BeforeUnloadEvent Buffer
    Cache CanvasRenderingContext2D ClipboardEvent ClipboardItem CloseEvent Comment CompositionEvent
    Crypto CryptoKey DataTransfer DisposableStack Document DocumentFragment DragEvent ErrorEvent
    EvalError EyeDropper FileList FinalizationRegistry FocusEvent FontFace FormDataEvent Geolocation
    GeolocationPositionError HashChangeEvent Highlight History ImageBitmap ImageData Iterator
    LanguageDetector LanguageModel Location MessageChannel MessageEvent MessagePort ModelContext
    Navigator NodeFilter NodeList OfflineAudioContext OffscreenCanvas Option Path2D PaymentRequest
    PointerEvent ProgressEvent PromiseRejectionEvent PublicKeyCredential Range ReferenceError
    Selection ServiceWorker ShadowRoot SharedArrayBuffer SharedWorker Storage StorageEvent
    SubmitEvent Summarizer SyntaxError TaskController Temporal Text ToggleEvent Touch TouchEvent
    TransitionEvent Translator UIEvent URIError URLPattern WeakRef WebAssembly WebTransport
    WheelEvent Window XMLSerializer XPathResult blur cancelAnimationFrame cancelIdleCallback close
    cookieStore createImageBitmap crossOriginIsolated customElements devicePixelRatio escape eval
    exports focus frames global isSecureContext navigation opener outerHeight outerWidth
    pageXOffset pageYOffset reportError requestIdleCallback scheduler screenX screenY scroll
    showDirectoryPicker showOpenFilePicker showSaveFilePicker speechSynthesis trustedTypes unescape
    visualViewport
    """.split()
)
_FAMILIES = re.compile(
    r"(?:HTML|SVG|CSS|DOM|IDB|RTC|GPU|XR|WebGL2?|Audio|Media|Performance|Speech|FileSystem)[A-Z]\w*"
    r"|(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array"
    r"|(?:Intersection|Resize|Reporting)Observer"
    r"|(?:Readable|Writable|Transform|Compression|Decompression|TextEncoder|TextDecoder)Stream"
)


def is_browser_global(name: str) -> bool:
    return name in GLOBALS or name in _OTHERS or bool(_FAMILIES.fullmatch(name))
