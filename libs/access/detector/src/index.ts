export { detect, DETECTOR_VERSION } from './detect.js';
export { byPosition, PATTERN_TYPES, type PatternType, type Range, type Span } from './spans.js';
export { Squeezed, type Word } from './squeeze.js';
