import { Always } from './http/replies.js';

export class Probe {
  @Always(['ok']) status!: 'ok';
}

export class KeySet {
  @Always({ list: 'object' }) keys!: object[];
}
