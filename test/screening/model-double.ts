import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listenLocally } from '../support/ports.js';

interface Asked {
  messages: { content: string }[];
  response_format: { json_schema: { schema: { properties: object } } };
}

/** An OpenAI-compatible server that does as each text says: `medical 70`, `Name=Ada`, `HANG`, `CRASH` or `BABBLE`. */
export async function startModelDouble() {
  const double = {
    url: '',
    isDown: false,
    /** The answer about a text that names no topic. */
    topic: 'public',
    texts: [] as string[],
    needs: [] as string[],
    stop: () => undefined as unknown,
  };
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const { messages, response_format } = body as Asked;
      const text = messages.at(-1)!.content;
      double.texts.push(text);
      if (text.includes('HANG')) return;
      if (double.isDown || text.includes('CRASH')) return response.writeHead(500).end();
      if (text.includes('MOVED')) return response.writeHead(307, { location: '/v1/chat/completions' }).end();
      const [, topic = double.topic, percent] =
        /(public|personal|financial|contract|medical)(?: (\d+))?/.exec(text) ?? [];
      const names = [...text.matchAll(/Name=(\w+)/g)].map((match) => match[1]);
      const answers = {
        topic: { topic },
        names: { names: [...names, 'Nobody'], addresses: [] },
        needs: { needs: double.needs },
      };
      const [question] = Object.keys(response_format.json_schema.schema.properties) as (keyof typeof answers)[];
      const content = text.includes('BABBLE') ? 'All is well.' : JSON.stringify(answers[question!]);
      const logprobs = percent && { content: [{ token: content, logprob: Math.log(Number(percent) / 100) }] };
      return response.end(JSON.stringify({ choices: [{ message: { content }, logprobs }] }));
    });
  });
  double.url = `${(await listenLocally(server)).url}/v1`;
  double.stop = () => server.close().closeAllConnections();
  return double;
}
