import { maxHeaderSize, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type Fault, PROBLEM_TYPE, problemText } from './problems.js';

const FAULTS: Record<string, Fault | undefined> = {
  ERR_HTTP_REQUEST_TIMEOUT: { status: 408, code: 'request_timeout', detail: 'The request took too long to arrive.' },
  HPE_HEADER_OVERFLOW: {
    status: 431,
    code: 'headers_too_large',
    detail: `The URL and the headers together are over ${maxHeaderSize} bytes.`,
  },
};
const MALFORMED: Fault = { status: 400, code: 'malformed_request', detail: 'The request is not valid HTTP.' };

/** Answers a request that Node's HTTP parser rejects. There is no reply object yet, so this writes to the socket. */
export function refuseUnreadable(error: NodeJS.ErrnoException, socket: Duplex): void {
  if (error.code === 'ECONNRESET') socket.destroy();
  else endWithProblem(socket, FAULTS[error.code ?? ''] ?? MALFORMED);
}

export function endWithProblem(socket: Duplex, fault: Fault): void {
  if (socket.writable) {
    const body = problemText(fault);
    const retry = fault.status === 503 ? 'Retry-After: 1\r\n' : '';
    const head = `${retry}Connection: close\r\nContent-Type: ${PROBLEM_TYPE}\r\nContent-Length: ${body.length}`;
    socket.write(`HTTP/1.1 ${fault.status} ${STATUS_CODES[fault.status] ?? ''}\r\n${head}\r\n\r\n${body}`);
  }
  socket.destroy();
}
